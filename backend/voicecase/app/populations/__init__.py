"""Reference recordings of known speakers, and the selections that analyses make from them."""
