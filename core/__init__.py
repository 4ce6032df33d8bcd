"""The product's logic. It knows nothing of Gradio, Celery or HTTP."""
