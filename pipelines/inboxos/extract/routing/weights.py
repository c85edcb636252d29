"""The points that each signal gives at full strength. The kind with the most points wins."""

NONE = "none"
KINDS = (NONE, "crm", "intel", "promotions")
START = (2.0, 1.0, 0.0, 0.0)

WEIGHTS: dict[str, tuple[float, float, float, float]] = {
    # signal: (none, crm, intel, promotions)
    "bounce or automatic reply": (30, 0, 0, 0),
    "generated": (3, -4, 0, 0),
    "bulk headers": (0, -4, 1, 1),
    "footer": (0, -4, 1, 1),
    "discussion list": (4, -4, 0, -1),
    "reply on a list": (15, 0, 0, 0),
    "reply": (0, 2, -4, -4),
    "from the owner": (0, -30, 0, 0),
    "label promotions": (0, -3, 1, 2.5),
    "label updates": (1, -2, 1, 0),
    "label social": (5, 0, 0, 0),
    "label forums": (4, 0, 0, 0),
    "label personal": (0, 1, -1, -1),
    "label sent": (0, -30, 0, 0),
    "label chat": (30, 0, 0, 0),
    "robot sender": (1, -5, 0, 0),
    "notice sender": (2, -2, 0, 0),
    "news sender": (0, -3, 1.5, 0.5),
    "offer sender": (0, -2, 0, 2),
    "role sender": (0, -1.5, 0, 0),
    "person sender": (0, 2, 0, -0.5),
    "free mail": (1, 0, -1, -1),
    "offer subject": (0, 0, 0, 2.5),
    "price in subject": (0, 0, 0, 1),
    "news subject": (0, 0, 2, 0),
    "numbered issue": (0, 0, 1, 0),
    "notice subject": (2.5, 0, 0, 0),
    "offer words": (0, 0, 0, 7),
    "news words": (0, 0, 4, 0),
    "notice words": (4, 0, 0, 0),
    "work words": (0, 3, 0, 0),
    "private words": (0, -6, 0, 0),
    "first person": (0, 2, 0, 0),
    "prices": (0, 0, 0, 2),
    "greeting": (0, 1, 0, 0),
    "closing": (0, 1, 0, 0),
    "long": (0, 0, 2.5, 0),
    "many links": (0, -2, 1, 1),
    "declared offer": (0, 0, 0, 10),
}
