"""A script that writes a capture's flows as CSV.

nfstream forks and pins processes to cores, neither of which a process with threads can allow.
"""

import os
import sys
from operator import attrgetter


def main(path: str) -> None:
    # nfstream prints its warnings, which must not end up among the flows.
    descriptor = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    from nfstream import NFStreamer

    # One meter gives the flows in one order. Accounting mode 1 counts IP bytes.
    flows = NFStreamer(path, n_meters=1, n_dissections=0, accounting_mode=1, statistical_analysis=True)
    values = None
    with os.fdopen(descriptor, "w", buffering=2**16) as out:
        for flow in flows:
            if not values:
                values = attrgetter(*flow.keys())
                print(",".join(flow.keys()).replace("_bytes", "_ip_bytes"), file=out)
            print(",".join(map(str, values(flow))), file=out)


if __name__ == "__main__":
    main(sys.argv[1])
