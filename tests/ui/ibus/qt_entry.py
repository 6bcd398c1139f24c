"""`zenity --entry` in Qt: one field, which Enter prints."""

import sys

from PySide6.QtWidgets import QApplication, QLineEdit

application = QApplication(["entry"])
field = QLineEdit(windowTitle="entry")
if "--hide-text" in sys.argv:
    field.setEchoMode(QLineEdit.EchoMode.Password)
field.returnPressed.connect(application.quit)
field.show()
application.exec()
print(field.text())
