"""The Python interface, which `import voicecase` gives and the command line is built on."""
