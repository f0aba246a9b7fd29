from django import template

from witnesses.events.fairness import fairness_lines

register = template.Library()
register.filter("fairness_lines", fairness_lines)
