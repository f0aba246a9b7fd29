"""The photo model at work in a department: embedding, fitting, predicting and reporting."""
