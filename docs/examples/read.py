import ctypes as c
import json
import sys

lib, quire, result = c.CDLL("libquire.so.0"), c.c_void_p(), c.c_char_p()
# Options that are all zero after the version mean the current folder and no sandbox.
options, error = (c.c_uint * 256)(1), c.create_string_buffer(8192)
if lib.quire_composition_new(c.byref(quire), options, error) == 0:
    lib.quire_call(c.byref(result), quire, b"office_parse", json.dumps({"path": sys.argv[1]}).encode(), None)
    print(json.loads(result.value or b"{}")["content"])
