"""The default method for two columns: the direction with the larger marginal likelihood."""
