"""Who speaks when in an exhibit: proposed by a job, then corrected and confirmed by a person."""
