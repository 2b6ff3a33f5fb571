"""Opens files in LibreOffice Calc, types into them and saves them, as a person would.

It runs under LibreOffice's Python, which may be old. Its argument is the name of the pipe on which
Calc listens. Each line of standard input is a job in JSON, and is answered with the cells as shown.
"""

import json
import sys
import time

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(1200):
        try:
            assignments = resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
            return assignments.ServiceManager.createInstance("com.sun.star.frame.Desktop")
        except NoConnectException:
            time.sleep(0.1)
    sys.exit("LibreOffice did not start")


def properties(settings):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in settings.items())


def do(desktop, job):
    opening = properties({"Hidden": True, **job["opening"]})
    book = desktop.loadComponentFromURL(job["open"], "_blank", 0, opening)
    sheet = book.Sheets.getByIndex(0)
    for address, text in job["type"].items():
        cell = sheet.getCellRangeByName(address)
        if "\n" in text:
            cell.String = text
        else:
            cell.FormulaLocal = text  # read as if typed: it may become a number, date or formula
    book.storeToURL(job["save"], properties(job["saving"]))
    used = sheet.createCursor()
    used.gotoEndOfUsedArea(False)
    end = used.RangeAddress
    shown = [
        [sheet.getCellByPosition(column, row).String for column in range(end.EndColumn + 1)]
        for row in range(end.EndRow + 1)
    ]
    offered = sheet.getCellRangeByName("C2").Validation.Formula1
    book.close(True)
    return {"rows": shown, "offered": offered}


if __name__ == "__main__":
    desktop = connect(sys.argv[1])
    try:
        for line in sys.stdin:
            print(json.dumps(do(desktop, json.loads(line))), flush=True)
    finally:
        desktop.terminate()
