"""The default method's parts. Each is a kind, a parameter of that name, and an option."""

PARTS = {
    "cleaner": "What discounts cells, rows and columns that are no evidence; or `none`.",
    "row_model": "What allows for series, units and conditions; or `none`.",
    "score": "What says how well parents explain a column, such as `gaussian`.",
    "search": "What finds the graph that scores best.",
    "hidden_finder": "What finds hidden common causes; or `none`.",
    "orienter": "What weighs each link's direction.",
}
