"""Prints the API's description, from which the interface's types are generated."""

import json

from voicecase.app.http.main import create_api

if __name__ == "__main__":
    print(json.dumps(create_api().openapi()))
