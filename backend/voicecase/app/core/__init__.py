"""What every feature stands on: settings, the database, the broker and the site."""
