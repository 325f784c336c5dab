"""`python -m voicecase` is the `voicecase` command."""

from voicecase.cli.main import main

main()
