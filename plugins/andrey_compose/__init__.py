"""An estimator made of any orderer and any pruner."""
