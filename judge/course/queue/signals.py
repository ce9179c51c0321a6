"""The signals that steer a child process. Windows has fewer, so others stand in there."""

import signal
import threading

FINISH = signal.SIGTERM
"""Finish the work in hand, then stop."""
STOP_NOW: signal.Signals = getattr(signal, "SIGQUIT", signal.SIGINT)
TIME_UP: signal.Signals = getattr(signal, "SIGALRM", signal.SIGABRT)


def signal_main_thread(number: signal.Signals) -> None:
    """Run the signal's handler in this process. Not `os.kill`, which on Windows just kills."""
    if hasattr(signal, "pthread_kill"):
        # This also wakes the main thread from a blocking call.
        signal.pthread_kill(threading.main_thread().ident or 0, number)
    else:
        signal.raise_signal(number)
