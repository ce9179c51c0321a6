"""Mail that waits to be sent."""

from django.db import models

from judge.course.models.people import Member, User
from judge.course.models.submissions import Submission


class Letter(models.Model):
    """What to say, not the text: a link is made as it is sent, so that no table holds a secret."""

    class Purpose(models.TextChoices):
        PASSWORD = "password"
        """From `sender` to `member`."""
        FORGOTTEN = "forgotten"
        """To the account, if any, that `typed` names."""
        ADDRESS = "address"
        """To the address `typed`, which `sender` wants as their own."""
        ANSWER = "answer"
        """To `member`, about `submission`."""

    purpose = models.CharField(max_length=16, choices=Purpose)
    site = models.CharField(max_length=300)
    """Where its links lead. A worker does not know the site's address."""
    locale = models.CharField(max_length=16)
    """For a reader who has chosen no language."""
    typed = models.CharField(max_length=254, blank=True)
    sender = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    submission = models.ForeignKey(Submission, models.CASCADE, null=True, related_name="+")
