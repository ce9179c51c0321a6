from django.apps import AppConfig


class QueueConfig(AppConfig):
    name = "judge.course.queue"
    default_auto_field = "django.db.models.BigAutoField"
