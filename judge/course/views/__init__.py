"""The pages and the API. `judge.course.urls` says who may reach each."""
