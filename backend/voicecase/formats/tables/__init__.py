"""Tables as people save them, and the ones that voicecase reads and writes."""
