"""Usage: unloading.py LIBRARY

Uses librtm.so from another language, and unloads it while one of its threads has work to do.
"""
import _ctypes
import ctypes
import socket
import struct
import sys
import threading

HANDLE = ctypes.c_void_p
ROUTE_EXPIRED = 2
EXPIRY_MS = 300

expired = threading.Event()


@ctypes.CFUNCTYPE(ctypes.c_uint32, HANDLE, ctypes.c_int, HANDLE, HANDLE)
def on_event(entity, kind, first, second):
    if kind == ROUTE_EXPIRED:
        expired.set()
    return 0


rtm = ctypes.CDLL(sys.argv[1])
identity = struct.pack("HH4xII", 0, socket.AF_INET, 14, 0)
profile = ctypes.create_string_buffer(16)
entity = HANDLE()
assert rtm.RtmRegisterEntity(identity, None, on_event, 0, profile, ctypes.byref(entity)) == 0

network = struct.pack("HH16s", socket.AF_INET, 24, socket.inet_aton("198.51.100.0"))
route = ctypes.create_string_buffer(256)
flags = ctypes.byref(ctypes.c_uint32())
assert rtm.RtmAddRouteToDest(entity, None, network, route, EXPIRY_MS, None, 0, None, flags) == 0

_ctypes.dlclose(rtm._handle)
assert expired.wait(60)
assert ctypes.CDLL(sys.argv[1]).RtmDeregisterEntity(entity) == 0
print("expired after unloading")
