"""The laboratory as its reports present it: name, logo and verbal scale."""
