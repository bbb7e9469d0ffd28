import subprocess
import sys

SCRIPT = """
import gui, sys
from PySide6.QtWidgets import QApplication, QWidget

class Faulty(QWidget):
    def showEvent(self, event):
        1 / 0

app = QApplication([])
sys.excepthook = lambda kind, *_: print(kind.__name__)
Faulty().show()
"""


def test_an_error_in_a_method_that_qt_calls_is_reported_and_is_no_crash():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).strip() == "ZeroDivisionError"
