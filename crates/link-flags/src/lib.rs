//! Linker flags that let an executable stand in for libjvm.so.
