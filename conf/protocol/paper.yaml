# A random split with duplicates kept, to replicate a published figure. It leaks
_target_: idsbench.protocols.paper.Paper
