"""The laboratory as its reports present it: name, logo, verbal scale, templates and key."""
