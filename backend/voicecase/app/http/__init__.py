"""What every route stands on: the server, its guard, paging and errors."""
