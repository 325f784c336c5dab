"""A case's report: drafted, reviewed by somebody else, and issued for good."""
