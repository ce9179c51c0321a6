"""LTI 1.3, as a tool. The protocol is spoken by PyLTI1p3, which is imported only on use."""
