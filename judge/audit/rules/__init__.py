"""What each rule allows at a try, and whether the evidence is enough to say."""
