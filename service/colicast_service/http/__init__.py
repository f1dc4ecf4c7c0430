"""The HTTP door. A request passes `protocol`, then `front`, then one of the route modules."""
