"""Every refusal and warning about data, for every interface."""
