"""One module a study, listed in `registry`. `study` and `findings` say what each provides."""
