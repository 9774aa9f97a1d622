# What the columns of each known flow extractor mean. Names match by their letters and digits alone.
#
# signs        The columns by which it is known. The first entry that has all of its signs wins.
# spelt        A column that must be written just so, where only the spelling tells two apart.
# fields       The flow's time, addresses, ports and protocol, under their names in an EVE alert.
# identifiers  Other columns that say when, where or by whom, and so are no features.
# label        Of several columns that could be the label, the one to take.
# optional     Columns that it leaves out of a JSON event where they have no value.
# basic        Where `dataset.features=basic` finds its counters, and the seconds in a unit of duration.
#              `src_payload` is given where it is the only other column that padding or a delay would change.
# no_basic     Or why it cannot.
extractors:
  - name: Zeek
    signs: [orig_pkts, resp_ip_bytes]
    fields: {timestamp: ts, src_ip: id.orig_h, src_port: id.orig_p, dest_ip: id.resp_h, dest_port: id.resp_p,
      proto: proto}
    identifiers: [uid, tunnel_parents, local_orig, local_resp, orig_l2_addr, resp_l2_addr, vlan, inner_vlan,
      orig_cc, resp_cc, _path, _write_ts, _system_name, _node, peer, ip_proto]
    optional: [service, duration, orig_bytes, resp_bytes, conn_state, missed_bytes, history, orig_pkts,
      orig_ip_bytes, resp_pkts, resp_ip_bytes]
    basic: {duration: duration, seconds: 1, src_packets: orig_pkts, dst_packets: resp_pkts,
      src_ip_bytes: orig_ip_bytes, dst_ip_bytes: resp_ip_bytes, src_payload: orig_bytes}
  - name: Zeek  # In JSON, from a sensor that counts no packets.
    signs: [id.orig_h, id.resp_h, conn_state]
    identifiers: [uid, tunnel_parents, local_orig, local_resp]
    optional: [service, duration, orig_bytes, resp_bytes, history]
    no_basic: it has no counts of packets and IP bytes
  - name: Zeek  # As ToN-IoT names its columns.
    signs: [src_pkts, dst_ip_bytes, conn_state]
    fields: {proto: proto}
    basic: {duration: duration, seconds: 1, src_packets: src_pkts, dst_packets: dst_pkts,
      src_ip_bytes: src_ip_bytes, dst_ip_bytes: dst_ip_bytes, src_payload: src_bytes}
  - name: Suricata
    signs: [flow.pkts_toserver, flow.bytes_toclient]
    fields: {timestamp: flow.start, src_ip: src_ip, src_port: src_port, dest_ip: dest_ip, dest_port: dest_port,
      proto: proto}
    identifiers: [timestamp, flow.end, flow_id, parent_id, event_type, host, in_iface, vlan, pcap_filename,
      pcap_cnt, tenant_id, ether.src_macs, ether.dest_macs, suricata_version, flow.alerted, flow.action,
      metadata.flowbits]
    optional: [src_port, dest_port, app_proto, icmp_type, icmp_code, response_icmp_type, response_icmp_code,
      tcp.tcp_flags, tcp.tcp_flags_ts, tcp.tcp_flags_tc, tcp.syn, tcp.fin, tcp.rst, tcp.psh, tcp.ack, tcp.urg,
      tcp.ecn, tcp.cwr, tcp.state]
    no_basic: its bytes include link-layer headers and padding
  - &capture
    name: nfstream
    signs: [src2dst_packets, src2dst_ip_bytes]
    fields: {timestamp: bidirectional_first_seen_ms, src_ip: src_ip, src_port: src_port, dest_ip: dst_ip,
      dest_port: dst_port, proto: protocol}
    identifiers: [expiration_id, src_oui, dst_oui, vlan_id, tunnel_id, bidirectional_last_seen_ms,
      src2dst_first_seen_ms, src2dst_last_seen_ms, dst2src_first_seen_ms, dst2src_last_seen_ms,
      requested_server_name, client_fingerprint, server_fingerprint, user_agent]
    basic: {duration: bidirectional_duration_ms, seconds: 0.001, src_packets: src2dst_packets,
      dst_packets: dst2src_packets, src_ip_bytes: src2dst_ip_bytes, dst_ip_bytes: dst2src_ip_bytes}
  - <<: *capture
    name: nfstream's own export
    signs: [src2dst_packets, src2dst_bytes]
    basic: null
    no_basic: its bytes may include link-layer headers. Give the capture itself
  - name: nProbe NetFlow
    signs: [IN_BYTES, OUT_PKTS, FLOW_DURATION_MILLISECONDS]
    fields: {timestamp: FLOW_START_MILLISECONDS, src_ip: IPV4_SRC_ADDR, src_port: L4_SRC_PORT,
      dest_ip: IPV4_DST_ADDR, dest_port: L4_DST_PORT, proto: PROTOCOL}
    label: [Attack]
    identifiers: [FLOW_END_MILLISECONDS, DNS_QUERY_ID, Dataset]
    # The version 2 datasets subtract a flow's end from its start, in unsigned microseconds.
    basic: {duration: FLOW_DURATION_MILLISECONDS, seconds: 0.001, wraps_at: 4294967, src_packets: IN_PKTS,
      dst_packets: OUT_PKTS, src_ip_bytes: IN_BYTES, dst_ip_bytes: OUT_BYTES}
  - name: nfdump
    signs: [sa, da, ipkt, ibyt]
    fields: {timestamp: ts, src_ip: sa, src_port: sp, dest_ip: da, dest_port: dp, proto: pr}
    identifiers: [te, tr, in, out, sas, das, smk, dmk, dir, nh, nhb, svln, dvln, ismc, odmc, idmc, osmc, ra, eng,
      exid, mpls1, mpls2, mpls3, mpls4, mpls5, mpls6, mpls7, mpls8, mpls9, mpls10]
    no_basic: its flows are one-way
  - name: nfdump  # From version 1.7.5.
    signs: [firstSeen, srcAddr, packets, flows]
    no_basic: its flows are one-way
  - name: AWS VPC flow logs
    signs: [srcaddr, dstaddr, interface-id]
    fields: {timestamp: start, src_ip: srcaddr, src_port: srcport, dest_ip: dstaddr, dest_port: dstport,
      proto: protocol}
    identifiers: [exported, version, account-id, interface-id, end, log-status, vpc-id, subnet-id, instance-id,
      pkt-srcaddr, pkt-dstaddr, region, az-id]
    no_basic: its flows are one-way
  - name: Argus
    signs: [SrcAddr, DstAddr, TotPkts]
    fields: {timestamp: StartTime, src_ip: SrcAddr, src_port: Sport, dest_ip: DstAddr, dest_port: Dport,
      proto: Proto}
    identifiers: [LastTime, SrcId, Rank, Seq]
    no_basic: its bytes include link-layer headers
  - &cicflowmeter
    name: CICFlowMeter in Python
    signs: [tot_fwd_pkts]
    spelt: flow_byts_s
    identifiers: [Inbound, SimillarHTTP]
    no_basic: its bytes leave out the headers, or count them in its own way
  - {<<: *cicflowmeter, name: CICFlowMeter of 2018, signs: [Tot Fwd Pkts], spelt: null}
  - {<<: *cicflowmeter, name: CICFlowMeter of 2017, signs: [Total Backward Packets], spelt: null}
  - {<<: *cicflowmeter, name: CICFlowMeter as corrected, signs: [Total Bwd packets, Fwd RST Flags], spelt: null}
  - {<<: *cicflowmeter, name: CICFlowMeter 4, signs: [Total Bwd packets], spelt: null}
  - name: ""  # The basic columns themselves.
    signs: [duration, protocol, src_packets, dst_packets, src_ip_bytes, dst_ip_bytes]
    fields: {proto: protocol}
    basic: {duration: duration, seconds: 1, src_packets: src_packets, dst_packets: dst_packets,
      src_ip_bytes: src_ip_bytes, dst_ip_bytes: dst_ip_bytes}

# For any other column: regular expressions for a name's letters and digits, with the parts in <angles> below.
patterns:
  timestamp: "(flow)?(timestamp|ts|time|date|datetime|stime|(date)?firstseen|start(time|milliseconds)?)\
    |frametime(epoch)?|bidirectionalfirstseenms"
  src_ip: (id|ipv[46]|ip)?<source><address>|(ip)?(src|source)|(id)?origh
  dest_ip: (id|ipv[46]|ip)?<target><address>|(ip)?(dst|dest|destination)|(id)?resph
  src_port: (l4|tcp|udp)?<source><port>|port(src|source)|(id)?origp
  dest_port: (l4|tcp|udp)?<target><port>|port(dst|dest|destination)?|dsport|(id)?respp
  proto: proto|protocol|protocoltype|pr
  other: "(flow|row|record|session|conn|event|packet|community|pkseq)?(id|uid|uuid)\
    |(row|record|frame)(no|num|number)?|index|idx|no|unnamed[0-9]+|indexlevel[0-9]+\
    |(<source>|<target>)?(mac|macaddr|macaddress|ip)\
    |ltime|(date)?lastseen|(flow)?end(time|milliseconds)|(first|last)switched"
parts:
  source: (src|source|s|orig|client)
  target: (dst|dest|destination|d|resp|server)
  address: ((ip|ipv[46])(addr|address)?|addr|address|host)(int|num|numeric|dec|hex|long|encoded)?
  port: (transport)?(port|pt|prt)(no|num|number)?

# In a column with one of these words in its name, a capital letter has a meaning of its own.
case_matters: [history, flgs]

# CICFlowMeter's names of 2017, and those of 2018, version 4 and the other versions where they differ.
aliases:
  Total Fwd Packets: [Tot Fwd Pkts, Total Fwd Packet]
  Total Backward Packets: [Tot Bwd Pkts, Total Bwd packets]
  Total Length of Fwd Packets: [TotLen Fwd Pkts, Total Length of Fwd Packet, Fwd Packets Length Total]
  Total Length of Bwd Packets: [TotLen Bwd Pkts, Total Length of Bwd Packet, Bwd Packets Length Total]
  Fwd Packet Length Max: [Fwd Pkt Len Max]
  Fwd Packet Length Min: [Fwd Pkt Len Min]
  Fwd Packet Length Mean: [Fwd Pkt Len Mean]
  Fwd Packet Length Std: [Fwd Pkt Len Std]
  Bwd Packet Length Max: [Bwd Pkt Len Max]
  Bwd Packet Length Min: [Bwd Pkt Len Min]
  Bwd Packet Length Mean: [Bwd Pkt Len Mean]
  Bwd Packet Length Std: [Bwd Pkt Len Std]
  Flow Bytes/s: [Flow Byts/s]
  Flow Packets/s: [Flow Pkts/s]
  Fwd IAT Total: [Fwd IAT Tot]
  Bwd IAT Total: [Bwd IAT Tot]
  Fwd Header Length: [Fwd Header Len]
  Bwd Header Length: [Bwd Header Len]
  Fwd Packets/s: [Fwd Pkts/s]
  Bwd Packets/s: [Bwd Pkts/s]
  Min Packet Length: [Pkt Len Min, Packet Length Min]
  Max Packet Length: [Pkt Len Max, Packet Length Max]
  Packet Length Mean: [Pkt Len Mean]
  Packet Length Std: [Pkt Len Std]
  Packet Length Variance: [Pkt Len Var]
  FIN Flag Count: [FIN Flag Cnt]
  SYN Flag Count: [SYN Flag Cnt]
  RST Flag Count: [RST Flag Cnt]
  PSH Flag Count: [PSH Flag Cnt]
  ACK Flag Count: [ACK Flag Cnt]
  URG Flag Count: [URG Flag Cnt]
  CWE Flag Count: [CWR Flag Count]
  ECE Flag Count: [ECE Flag Cnt]
  Down/Up Ratio: []
  Average Packet Size: [Pkt Size Avg, Avg Packet Size]
  Avg Fwd Segment Size: [Fwd Seg Size Avg, Fwd Segment Size Avg]
  Avg Bwd Segment Size: [Bwd Seg Size Avg, Bwd Segment Size Avg]
  Fwd Avg Bytes/Bulk: [Fwd Byts/b Avg, Fwd Bytes/Bulk Avg]
  Fwd Avg Packets/Bulk: [Fwd Pkts/b Avg, Fwd Packet/Bulk Avg]
  Fwd Avg Bulk Rate: [Fwd Blk Rate Avg, Fwd Bulk Rate Avg]
  Bwd Avg Bytes/Bulk: [Bwd Byts/b Avg, Bwd Bytes/Bulk Avg]
  Bwd Avg Packets/Bulk: [Bwd Pkts/b Avg, Bwd Packet/Bulk Avg]
  Bwd Avg Bulk Rate: [Bwd Blk Rate Avg, Bwd Bulk Rate Avg]
  Subflow Fwd Packets: [Subflow Fwd Pkts]
  Subflow Fwd Bytes: [Subflow Fwd Byts]
  Subflow Bwd Packets: [Subflow Bwd Pkts]
  Subflow Bwd Bytes: [Subflow Bwd Byts]
  Init_Win_bytes_forward: [Init Fwd Win Byts, FWD Init Win Bytes, Init Fwd Win Bytes]
  Init_Win_bytes_backward: [Init Bwd Win Byts, Bwd Init Win Bytes, Init Bwd Win Bytes]
  act_data_pkt_fwd: [Fwd Act Data Pkts, Fwd Act Data Packets]
  min_seg_size_forward: [Fwd Seg Size Min]

# Columns that one version writes twice, and the others once.
repeats:
  Fwd Header Length.1: Fwd Header Length
