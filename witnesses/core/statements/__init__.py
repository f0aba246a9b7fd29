"""Reading a witness's own words, in English or Spanish, into proposed answers."""
