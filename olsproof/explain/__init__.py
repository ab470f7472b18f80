"""Say why: repairs of wrong steps, missing assumptions, and the assumptions that a proof needs."""
