"""The points that each signal gives at full strength. The kind with the most points wins."""

NONE = "none"

_TABLE = """
signal                 none   crm  intel  promotions
always                    2     1      0           0
generated                 3    -4      0           0
bulk headers              0    -4      1           1
footer                    0    -4      1           1
discussion list           4    -4      0          -1
person on a list          3     0      0           0
post on a list            8     0      0           0
patch                    12     0      0           0
reply                     0     2     -4          -4
no sign of a machine      0   1.5      0           0
from the owner            0   -30      0           0
label promotions          0    -3      1         2.5
label updates             1    -2      1           0
label social              5     0      0           0
label forums              4     0      0           0
label personal            0     1     -1          -1
label sent                0   -30      0           0
label chat               30     0      0           0
robot sender              1    -5      0           0
notice sender             2    -2      0           0
news sender               0    -3    1.5           1
offer sender              0    -2      0           2
role sender               0  -1.5      0           0
brand sender              0    -1      0           0
person sender             0     1      0        -0.5
free mail               1.5     0     -1          -1
offer subject             0     0      0         2.5
price in subject          0     0      0           1
news subject              0     0      2           0
numbered issue            0     0      1           0
notice subject          2.5     0      0           0
pitch subject             0     0      0         1.5
sign-in code              8     0      0           0
offer words               0     0      0         6.5
news words                0     0      5           0
notice words              4     0      0           0
work words                0     3      0           0
private words             0    -8      0           0
first person              0     2      0           0
pitch words               0     0      0         3.5
prices                    0     0      0           2
price tags                0     0      0           2
amusement                 7     0      0           0
hardly any text           0     0   -1.5           0
pictures                  0     0      0           1
greeting                  0     1      0           0
closing                   0     1      0           0
long                      0     0    2.5           0
many links                0    -2      1           1
reporting                 0     0    2.5        -0.5
sponsored                 0     0    1.5           0
column                    0     0      2           0
form letter               0    -4      0           0
coupon                    0    -2      0           3
declared offer            0     0      0          10
"""
_HEAD, *_ROWS = (line.rsplit(maxsplit=4) for line in _TABLE.strip().split("\n"))
KINDS = _HEAD[1:]
WEIGHTS = {signal: dict(zip(KINDS, map(float, points), strict=True)) for signal, *points in _ROWS}

# Signals that count for little in bulk mail, which also says "I" and signs with a name.
SHARED_WITH_BULK_MAIL = ("greeting", "closing", "first person", "work words", "private words")
# And those that count for little in a person's mail, which also tells of prices, accounts and reports.
SHARED_WITH_PEOPLE = (
    *("pitch words", "pitch subject", "prices", "price tags", "offer subject"),
    *("notice words", "notice subject", "news subject", "numbered issue", "amusement", "sign-in code", "form letter"),
)
