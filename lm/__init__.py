"""Language and sequence models, and their training."""

from qiaopin.lm.kernel_cache import take_charge

take_charge()  # here, because every module that has a kernel imports this layer
