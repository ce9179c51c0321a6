"""What all pages share: access rules, refusals, rate limits, form fields and templates."""
