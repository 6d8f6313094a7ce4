//! Objects, allocation, collection, handles and safepoints for minijvm.
