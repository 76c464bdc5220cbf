import threading

import pytest
from PySide6.QtCore import QObject
from shiboken6 import delete

from mlpviz.background import Background


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_work_may_outlast_the_dialog_that_started_it(qapp):
    dialog, is_deleted, threads, results = QObject(), threading.Event(), [], []

    def work(progress):
        threads.append(threading.current_thread())
        is_deleted.wait()
        progress(0.5)

    Background(dialog).start(work, results.append)
    delete(dialog)
    is_deleted.set()
    for thread in threading.enumerate():
        if thread.name == "mlpviz-background":
            thread.join()
    qapp.processEvents()
    assert (len(threads), results) == (1, [])
