"""Voice comparison systems behind one interface."""
