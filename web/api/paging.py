from rest_framework.pagination import CursorPagination


class NewestFirst(CursorPagination):
    """By cursor, so that a page costs the same in a million rows as in a thousand."""

    ordering = "-position"
    page_size = 50
    page_size_query_param = "limit"
    max_page_size = 500
