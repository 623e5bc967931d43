"""Builds files into a program, as a table of struct sp_embedded."""

_COMMAND = r"""
{
  echo '#include "base/embedded.h"'
  echo 'const struct sp_embedded TABLE[] = {'
  for file in $(SRCS); do
    echo "{\"$$file\", \"\""
    od -An -v -to1 "$$file" | sed 's/ /\\/g; s/.*/"&"/'
    echo ", $$(wc -c <"$$file")},"
  done
  echo '{0}};'
} >$@
"""

def embedded_files(name, table, srcs):
    """Defines a cc_library `name` whose array `table` holds `srcs`."""
    native.genrule(
        name = name + "_source",
        srcs = srcs,
        outs = [name + ".c"],
        cmd = _COMMAND.replace("TABLE", table),
    )
    native.cc_library(name = name, srcs = [name + ".c"], deps = ["//base"])
