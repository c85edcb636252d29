"""The fields of every module but finance, as far as rules can fill them."""
