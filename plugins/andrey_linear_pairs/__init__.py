"""The methods for two columns with a straight link: nnSEM, ESA-2SCM, and the choice of one."""
