# Each attack family in turn, withheld from training
_target_: idsbench.protocols.unseen_attack.UnseenAttack
