"""Cases: their propositions, who may open them, and their custody."""
