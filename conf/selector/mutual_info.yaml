# The features that say most about the class on their own, a filter control
_target_: idsbench.search.selection.MutualInformation
