MessageId=10
SymbolicName=MESSAGE_WITH_A_SPARE_INSERT
Language=English
First %2, then %1%3.
.
