"""Experiments on a laboratory's own data that ask whether a validation can be trusted."""
